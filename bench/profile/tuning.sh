# shellcheck shell=sh
# The programs that the profiler may be tuned on. bench/profile.sh reads this file, and setup.sh installs its packages.
# In the program's own folder, prepare_NAME writes its input, and run_NAME runs it after the words that it is given.
# Each does the same work every time, for about 11 s on a Zen 5 core.
# Packages: lammps openmpi-bin gromacs python3-numpy python3-scipy default-jdk-headless libcommons-math3-java
# Packages: xtb calculix-ccx meep
: "${sources:?}"
export tuning='lammps gromacs numpy scipy java xtb calculix meep'

# LAMMPS is molecular dynamics in C++. It runs on two MPI ranks.
prepare_lammps() { :; }
run_lammps() { "$@" mpirun -np 2 --oversubscribe lmp -in "$sources/melt.lammps" -var cells 20 -var steps 2080 -log none; }

# GROMACS is molecular dynamics in C++ with vector intrinsics. It runs on two OpenMP threads.
# Without -reprod, it would choose its transforms and balance its load by the clock.
prepare_gromacs() {
    printf '#include "oplsaa.ff/%s.itp"\n' forcefield spce >water.top
    printf '[ system ]\nwater\n[ molecules ]\n' >>water.top
    gmx solvate -cs spc216.gro -box 3.5 -o water.gro -p water.top -nobackup &&
        gmx grompp -f "$sources/water.mdp" -c water.gro -p water.top -o water.tpr -nobackup
}
run_gromacs() {
    "$@" env OMP_NUM_THREADS=2 gmx mdrun -s water.tpr -ntmpi 1 -ntomp 2 -pin off -nsteps 6300 -nobackup -noconfout -reprod
}

prepare_numpy() { :; }
run_numpy() { "$@" /usr/bin/python3 "$sources/arrays.py" 20; }

prepare_scipy() { :; }
run_scipy() { "$@" /usr/bin/python3 "$sources/solvers.py" 7; }

# The loops of Apache Commons Math are compiled by HotSpot's JIT.
commons_math=/usr/share/java/commons-math3.jar
prepare_java() { javac -cp $commons_math -d . "$sources/Numerics.java"; }
run_java() { "$@" java -XX:+UseSerialGC -Xms512m -Xmx512m -cp $commons_math:. Numerics 22; }

# xtb is quantum chemistry in Fortran. It finds the vibrations of an alkane.
prepare_xtb() { awk -v carbons=21 -f "$sources/alkane.awk" >alkane.xyz; }
run_xtb() { "$@" xtb alkane.xyz --hess --norestart; }

# CalculiX is finite elements in Fortran and C. It bends a beam until it yields.
prepare_calculix() { awk -v side=8 -v span=93 -f "$sources/beam.awk" >beam.inp; }
run_calculix() { "$@" ccx beam; }

# Meep solves Maxwell's equations with stencils in C++.
prepare_meep() { :; }
run_meep() { "$@" meep steps=760 "$sources/waveguide.ctl"; }
