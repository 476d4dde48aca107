# Prints CalculiX's input for a steel cantilever whose tip is pushed down. It has side x side x span cubic elements.
function node(x, y, z) { return 1 + x + (side + 1) * (y + (side + 1) * z) }
function face(x, y, z) { return node(x, y, z) "," node(x + 1, y, z) "," node(x + 1, y + 1, z) "," node(x, y + 1, z) }

BEGIN {
    print "*NODE"
    for (z = 0; z <= span; z++) for (y = 0; y <= side; y++) for (x = 0; x <= side; x++) print node(x, y, z) "," x "," y "," z
    print "*ELEMENT,TYPE=C3D8,ELSET=BEAM"
    for (z = 0; z < span; z++) for (y = 0; y < side; y++) for (x = 0; x < side; x++) print ++count "," face(x, y, z) "," face(x, y, z + 1)
    print "*NSET,NSET=ROOT,GENERATE\n1," node(side, side, 0)
    print "*NSET,NSET=TIP,GENERATE\n" node(0, 0, span) "," node(side, side, span)
    print "*MATERIAL,NAME=STEEL\n*ELASTIC\n210000,0.3\n*PLASTIC\n300,0\n600,0.1"
    print "*SOLID SECTION,ELSET=BEAM,MATERIAL=STEEL"
    print "*STEP,NLGEOM\n*STATIC,DIRECT\n0.125,1\n*BOUNDARY\nROOT,1,3\nTIP,2,2," (-0.003 * span * span / side) "\n*END STEP"
}
