from questengine.rules cimport endings, menus, missions
