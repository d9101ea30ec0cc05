// Pan and zoom, by mouse, touch and keys.

const MAX_SCALE = 2.5;
const MARGIN = 24;
const DRAG = 4; // pixels, below which a press is a click
const camera = { x: 0, y: 0, scale: 1 };
const pointers = new Map();
let dragged = 0;

const frame = () => byId("map").getBoundingClientRect();

function scaleToFit(box) {
  const { width, height } = frame();
  const fits = Math.min((width - 2 * MARGIN) / box.width, (height - 4 * MARGIN) / box.height);
  return Math.min(Math.max(fits, 0.001), 1.15);
}

function moveTo(x, y, scale) {
  Object.assign(camera, { x, y, scale });
  byId("view").setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  drawWhatShows();
}

function centreOn(box, scale = scaleToFit(box)) {
  const { width, height } = frame();
  moveTo(width / 2 - (box.x + box.width / 2) * scale, height / 2 - (box.y + box.height / 2) * scale, scale);
}

// The whole box if it can be read at that size, or else its start.
function lookAt(box) {
  if (scaleToFit(box) >= 0.5) centreOn(box);
  else moveTo(MARGIN - box.x * 0.7, MARGIN - box.y * 0.7, 0.7);
}

function viewBox() {
  const [{ width, height }, { x, y, scale }] = [frame(), camera];
  return { x: -x / scale, y: -y / scale, width: width / scale, height: height / scale };
}

function zoomBy(factor, x = frame().width / 2, y = frame().height / 2) {
  const scale = Math.min(Math.max(camera.scale * factor, scaleToFit(whole) / 2), MAX_SCALE);
  const change = scale / camera.scale;
  moveTo(x - (x - camera.x) * change, y - (y - camera.y) * change, scale);
}

const panBy = (x, y) => moveTo(camera.x + x, camera.y + y, camera.scale);

byId("map").addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const speed = event.deltaMode ? 0.05 : event.ctrlKey ? 0.008 : 0.002;
    zoomBy(Math.exp(-event.deltaY * speed), event.x - frame().x, event.y - frame().y);
  },
  { passive: false },
);
byId("map").addEventListener("pointerdown", (event) => {
  pointers.set(event.pointerId, event);
  dragged = 0;
});
addEventListener("pointermove", (event) => {
  const last = pointers.get(event.pointerId);
  if (!last) return;
  const other = [...pointers.values()].find((each) => each !== last);
  const apart = (one, two) => Math.hypot(one.x - two.x, one.y - two.y) || 1;
  pointers.set(event.pointerId, event);
  dragged += apart(event, last);
  if (other) zoomBy(apart(event, other) / apart(last, other), other.x - frame().x, other.y - frame().y);
  else panBy(event.x - last.x, event.y - last.y);
});
for (const ending of ["pointerup", "pointercancel"]) {
  addEventListener(ending, (event) => pointers.delete(event.pointerId));
}

const KEYS = new Map([
  ["+", (byId("zoom-in").onclick = () => zoomBy(1.4))],
  ["=", () => zoomBy(1.4)],
  ["-", (byId("zoom-out").onclick = () => zoomBy(1 / 1.4))],
  ["0", (byId("fit").onclick = () => centreOn(whole))],
  ["/", () => byId("search").select()],
  ["ArrowLeft", () => panBy(80, 0)],
  ["ArrowRight", () => panBy(-80, 0)],
  ["ArrowUp", () => panBy(0, 80)],
  ["ArrowDown", () => panBy(0, -80)],
  ["Escape", () => select(null)],
]);
addEventListener("keydown", (event) => {
  if (event.target === byId("search") || event.ctrlKey || event.metaKey || !KEYS.has(event.key)) return;
  event.preventDefault();
  KEYS.get(event.key)();
});
addEventListener("resize", () => drawWhatShows());
