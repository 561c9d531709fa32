"""What surrounds the panels: menus, the empty window, notices, and the switch between views."""
