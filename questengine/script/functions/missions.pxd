from questengine.rules cimport accept, endings, menus
