BEGIN TRANSACTION;
CREATE TABLE commits (
	version INTEGER NOT NULL,
	touched BLOB NOT NULL, changes TEXT,
	PRIMARY KEY (version)
);
INSERT INTO "commits" VALUES(1,X'9ACF01100001025E4C019207019208019209A6706C61796572920AA272319209A66F7574626F789209A66566666563749209A8696E7374616E63659209AE6F70656E20696E7374616E6365739206A6736561736F6E',NULL);
INSERT INTO "commits" VALUES(2,X'91CF01100001025E4C01','{"quests":[[76561198000000001,1,"ready",0,0,0,0,"{\"wolves\":2}","{\"was_ready\":true}"]],"items":[[76561198000000001,301]],"variables":[[76561198000000001,"gold","90"]]}');
CREATE TABLE counters (
	name TEXT NOT NULL,
	value INTEGER NOT NULL,
	PRIMARY KEY (name)
);
INSERT INTO "counters" VALUES('player',1);
INSERT INTO "counters" VALUES('outbox',1);
INSERT INTO "counters" VALUES('effect',1);
INSERT INTO "counters" VALUES('open instances',1);
INSERT INTO "counters" VALUES('instance',1);
CREATE TABLE "folded_items" (
	player INTEGER NOT NULL,
	item INTEGER NOT NULL,
	count INTEGER NOT NULL,
	PRIMARY KEY (player, item)
)
 WITHOUT ROWID

;
INSERT INTO "folded_items" VALUES(76561198000000001,300,2);
INSERT INTO "folded_items" VALUES(76561198000000001,301,1);
CREATE TABLE "folded_players" (
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	description TEXT NOT NULL,
	birth INTEGER NOT NULL,
	serial INTEGER NOT NULL,
	instance INTEGER NOT NULL,
	menu TEXT NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "folded_players" VALUES(76561198000000001,'阿达','Find a potato.',1,3,1,'{"id":"m1.3","npc":0,"map":0,"options":[{"label":"Buy 3","spans":[{"start":4,"end":5,"style":"b"}],"action":"call","function":"Buy","args":[3],"quest":0,"page":0,"choice":0}]}');
CREATE TABLE "folded_quests" (
	player INTEGER NOT NULL,
	quest INTEGER NOT NULL,
	state TEXT NOT NULL,
	completions INTEGER NOT NULL,
	scripted INTEGER NOT NULL,
	is_current INTEGER NOT NULL,
	item INTEGER NOT NULL,
	progress TEXT NOT NULL,
	details TEXT NOT NULL,
	PRIMARY KEY (player, quest)
)
 WITHOUT ROWID

;
INSERT INTO "folded_quests" VALUES(76561198000000001,1,'active',0,0,0,0,'{"wolves":2}','{}');
INSERT INTO "folded_quests" VALUES(76561198000000001,200001,'active',0,1,1,300,'{}','{}');
CREATE TABLE "folded_variables" (
	player INTEGER NOT NULL,
	name TEXT NOT NULL,
	value TEXT NOT NULL,
	PRIMARY KEY (player, name)
)
 WITHOUT ROWID

;
INSERT INTO "folded_variables" VALUES(76561198000000001,'gold','1');
INSERT INTO "folded_variables" VALUES(76561198000000001,'notes','{"$pairs":[[1,"a"],["b",[true]]]}');
CREATE TABLE instances (
	run INTEGER NOT NULL,
	instance INTEGER NOT NULL,
	closes_at DOUBLE NOT NULL,
	players TEXT NOT NULL,
	variables TEXT NOT NULL,
	PRIMARY KEY (run)
);
INSERT INTO "instances" VALUES(1,4,0.0,'[76561198000000001]','{"boss":5}');
CREATE TABLE outbox (
	id INTEGER NOT NULL,
	player INTEGER NOT NULL,
	name TEXT NOT NULL,
	args TEXT NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "outbox" VALUES(1,76561198000000001,'mail','["hello"]');
CREATE TABLE questengine_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT questengine_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "questengine_version" VALUES('0001');
CREATE TABLE requests (
	id TEXT NOT NULL,
	fingerprint BLOB NOT NULL,
	reply BLOB NOT NULL,
	expires_at DOUBLE NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "requests" VALUES('r1',X'97B5497D4CAD03E0E33B41C777AB9787',X'8AA26F6BC3A6726561736F6EC0A664657461696CA0A86D6573736167657390A76F7074696F6E7390A56D656E757380A76368616E6765739186A6706C61796572CF01100001025E4C01A46B696E64A46974656DA26964CD012CA36B6579C0A36F6C6400A36E657702A76566666563747390A676616C75657390A86661696C7572657390',1704196800.0);
CREATE TABLE timers (
	player INTEGER NOT NULL,
	handle INTEGER NOT NULL,
	due DOUBLE NOT NULL,
	event INTEGER NOT NULL,
	args TEXT NOT NULL,
	quest INTEGER NOT NULL,
	PRIMARY KEY (player, handle)
)
 WITHOUT ROWID

;
INSERT INTO "timers" VALUES(76561198000000001,1,1704114000.0,0,'[]',1);
INSERT INTO "timers" VALUES(76561198000000001,2,1704110460.0,9,'["x"]',0);
CREATE TABLE world_variables (
	name TEXT NOT NULL,
	value TEXT NOT NULL,
	PRIMARY KEY (name)
);
INSERT INTO "world_variables" VALUES('season','"winter"');
CREATE INDEX timers_by_due ON timers (due);
CREATE INDEX instances_by_closing ON instances (closes_at);
CREATE INDEX requests_by_expiry ON requests (expires_at);
CREATE VIEW players (id, name, description, birth, serial, instance, menu) AS
WITH recent (id, fields, version) AS (
	SELECT CAST(json_extract(value, '$[0]') AS INTEGER), value, max(version) FROM commits, json_each(changes, '$.players') GROUP BY 1
)
SELECT * FROM folded_players WHERE ((id) IN (SELECT id FROM recent)) IS NOT TRUE
UNION ALL
SELECT id, CAST(json_extract(fields, '$[1]') AS TEXT), CAST(json_extract(fields, '$[2]') AS TEXT), CAST(json_extract(fields, '$[3]') AS INTEGER), CAST(json_extract(fields, '$[4]') AS INTEGER), CAST(json_extract(fields, '$[5]') AS INTEGER), CAST(json_extract(fields, '$[6]') AS TEXT) FROM recent WHERE json_array_length(fields) > 1;
CREATE VIEW quests (player, quest, state, completions, scripted, is_current, item, progress, details) AS
WITH recent (player, quest, fields, version) AS (
	SELECT CAST(json_extract(value, '$[0]') AS INTEGER), CAST(json_extract(value, '$[1]') AS INTEGER), value, max(version) FROM commits, json_each(changes, '$.quests') GROUP BY 1, 2
)
SELECT * FROM folded_quests WHERE ((player, quest) IN (SELECT player, quest FROM recent)) IS NOT TRUE
UNION ALL
SELECT player, quest, CAST(json_extract(fields, '$[2]') AS TEXT), CAST(json_extract(fields, '$[3]') AS INTEGER), CAST(json_extract(fields, '$[4]') AS INTEGER), CAST(json_extract(fields, '$[5]') AS INTEGER), CAST(json_extract(fields, '$[6]') AS INTEGER), CAST(json_extract(fields, '$[7]') AS TEXT), CAST(json_extract(fields, '$[8]') AS TEXT) FROM recent WHERE json_array_length(fields) > 2;
CREATE VIEW items (player, item, count) AS
WITH recent (player, item, fields, version) AS (
	SELECT CAST(json_extract(value, '$[0]') AS INTEGER), CAST(json_extract(value, '$[1]') AS INTEGER), value, max(version) FROM commits, json_each(changes, '$.items') GROUP BY 1, 2
)
SELECT * FROM folded_items WHERE ((player, item) IN (SELECT player, item FROM recent)) IS NOT TRUE
UNION ALL
SELECT player, item, CAST(json_extract(fields, '$[2]') AS INTEGER) FROM recent WHERE json_array_length(fields) > 2;
CREATE VIEW variables (player, name, value) AS
WITH recent (player, name, fields, version) AS (
	SELECT CAST(json_extract(value, '$[0]') AS INTEGER), CAST(json_extract(value, '$[1]') AS TEXT), value, max(version) FROM commits, json_each(changes, '$.variables') GROUP BY 1, 2
)
SELECT * FROM folded_variables WHERE ((player, name) IN (SELECT player, name FROM recent)) IS NOT TRUE
UNION ALL
SELECT player, name, CAST(json_extract(fields, '$[2]') AS TEXT) FROM recent WHERE json_array_length(fields) > 2;
COMMIT;
