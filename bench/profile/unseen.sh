# shellcheck shell=sh
# The programs that the profiler is not tuned on, in the form of tuning.sh. Profile them only once tuning has finished.
# Packages: elk-lapw freefem++ phyml node-d3-force
export unseen='elk freefem phyml d3'

# Elk is density functional theory in Fortran. It finds the ground state of silicon.
prepare_elk() {
    cat >elk.in <<'END'
tasks
  0

avec
  5.13 5.13 0
  5.13 0 5.13
  0 5.13 5.13

sppath
  '/usr/share/elk-lapw/species/'

atoms
  1
  'Si.in'
  2
  0 0 0
  0.25 0.25 0.25

ngridk
  21 21 21

END
}
run_elk() { "$@" elk-lapw; }

# FreeFEM is finite elements in C++. It carries a hill round a disc, and lets it diffuse.
prepare_freefem() {
    cat >hill.edp <<'END'
border rim(t = 0, 2 * pi) { x = cos(t); y = sin(t); }
mesh disc = buildmesh(rim(500));
fespace Space(disc, P2);
Space u = exp(-20 * ((x - 0.4)^2 + y^2)), v, before;
real dt = 0.05;
for (int i = 0; i < 28; i++) {
    before = u;
    solve advance(u, v, solver = CG, eps = 1e-10) = int2d(disc)(u * v / dt + 0.01 * (dx(u) * dx(v) + dy(u) * dy(v)))
        - int2d(disc)(convect([y, -x], -dt, before) * v / dt);
}
cout << int2d(disc)(u) << endl;
END
}
run_freefem() { "$@" FreeFem++-nw -v 0 hill.edp; }

# PhyML fits a tree to DNA sequences, in C. Each sequence is a copy of an earlier one with a tenth of it drawn afresh.
prepare_phyml() {
    awk -v taxa=30 -v sites=3300 '
        function draw(count) { seed = seed * 16807 % 2147483647; return seed % count }
        BEGIN {
            seed = 1
            print taxa, sites
            for (t = 0; t < taxa; t++) {
                parent = t ? draw(t) : 0
                printf "t%d ", t
                for (s = 0; s < sites; s++) {
                    base[t, s] = t && draw(10) ? base[parent, s] : substr("ACGT", 1 + draw(4), 1)
                    printf "%s", base[t, s]
                }
                print ""
            }
        }' >dna.phy
}
run_phyml() { "$@" /usr/lib/phyml/bin/phyml -i dna.phy -m GTR -b 0 --r_seed 1 --no_memory_check; }

# D3 lays out a graph by an N-body simulation, whose loops are compiled by V8's JIT.
prepare_d3() {
    cat >layout.js <<'END'
const d3 = require('d3-force');
const nodes = Array.from({length: 5000}, () => ({}));
const links = nodes.slice(1).map((_, i) => ({source: i >> 2, target: i + 1}));
d3.forceSimulation(nodes).stop().alphaDecay(0.005)
    .force('charge', d3.forceManyBody()).force('link', d3.forceLink(links)).force('collide', d3.forceCollide(3))
    .tick(570);
console.log(nodes[0].x);
END
}
run_d3() { "$@" env NODE_PATH=/usr/share/nodejs node --random-seed=1 layout.js; }
