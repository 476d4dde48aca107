# Prints a straight alkane with -v carbons=N, as an XYZ file.
BEGIN {
    print 3 * carbons + 2 "\n"
    for (i = 0; i < carbons; i++) {
        side = i % 2 ? 1 : -1
        print "C", 1.27 * i, 0.43 * side, 0
        print "H", 1.27 * i, 1.07 * side, 0.88
        print "H", 1.27 * i, 1.07 * side, -0.88
    }
    print "H", -0.9, 0.18, 0
    print "H", 1.27 * (carbons - 1) + 0.9, -0.18 * side, 0
}
