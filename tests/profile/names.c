/* From symbols to names. The symbols are those that real compilers write. */
#include "../../profile/names/names.h"
#include "suite.h"

static const char *const NAMES[][2] = {
    /* C and C++, from gcc, clang and Intel's compilers. */
    {"_ZN4Grid6smoothEPKdPd._omp_fn.3", "Grid::smooth(double const*, double*)"},
    {"_ZN4Grid6smoothEv.anything", "Grid::smooth()"},
    {"solve.constprop.0.isra.0", "solve"},
    {"solve.part.0.cold", "solve"},
    {"solve.cold", "solve"},
    {"solve.omp_outlined_debug__", "solve"},
    {"solve.avx2.0", "solve"},
    {"solve.sse4.2.2", "solve"},
    {"solve.arch_haswell", "solve"},
    {".omp_outlined..3", ".omp_outlined..3"},
    {"exp@@GLIBC_2.29", "exp"},
    {"f", "f"}, /* which alone would demangle as "float" */
    {"_Znot", "_Znot"},
    {"tab\there", "tab?here"},
    /* gfortran */
    {"__mesh_MOD_refine", "mesh::refine"},
    {"__mesh_MOD_refine._omp_fn.0", "mesh::refine"},
    {"__mesh.impl_MOD_helper", "mesh::impl::helper"},
    {"inner.0", "inner"},
    {"MAIN__", "MAIN__"},
    /* ifx */
    {"mesh_mp_refine_", "mesh::refine"},
    {"mesh_MP_refine_", "mesh::refine"},
    {"mesh_mp_refine_.DIR.OMP.PARALLEL.LOOP.2.split261", "mesh::refine"},
    {"add_mp_number", "add_mp_number"},
    /* flang */
    {"_QMmeshPrefine", "mesh::refine"},
    {"_QMmeshPrefine..omp_par", "mesh::refine"},
    {"_QMmeshSimplPhelper", "mesh::impl::helper"},
    {"_QMmeshFrefinePinner", "mesh::refine::inner"},
    {"_QFPown", "own"},
    {"_QQmain", "MAIN__"},
    {"_Quit", "_Quit"},
    /* Go */
    {"main.(*Grid).Smooth", "main.(*Grid).Smooth"},
    {"main.Grid.Sum", "main.Grid.Sum"},
    {"main.main.func1", "main.main.func1"},
    {"main.Max[go.shape.float64_0]", "main.Max[go.shape.float64_0]"},
    {"main.part", "main.part"},
    {"main.coldStart", "main.coldStart"},
    {"internal/bytealg.IndexByteString.abi0", "internal/bytealg.IndexByteString"},
#ifdef HAVE_LIBIBERTY
    /* Rust, in its two schemes */
    {"_ZN6solver5relax17ha625c88a1d3881c5E", "solver::relax"},
    {"_ZN6solver5relax17ha625c88a1d3881c5E.llvm.123", "solver::relax"},
    {"_ZN47_$LT$solver..Grid$u20$as$u20$solver..Smooth$GT$6smooth17h405c36037ec34fabE",
     "<solver::Grid as solver::Smooth>::smooth"},
    {"_RNvCsiFhF4HovHCm_6solver5relax", "solver::relax"},
    {"_RNvCsiFhF4HovHCm_6solver5relax.llvm.123", "solver::relax"},
    {"_RINvCsiFhF4HovHCm_6solver5twicedEB2_", "solver::twice::<f64>"},
    {"_RNvMs_CsiFhF4HovHCm_6solverNtB4_4Grid3sum", "<solver::Grid>::sum"},
#endif
};

START_TEST(functions_have_the_names_that_were_written) { ck_assert_str_eq(function_name(NAMES[_i][0]), NAMES[_i][1]); }
END_TEST

START_TEST(generated_code_names_no_folder) {
    ck_assert_str_eq(generated_name("JS:*step /home/some one/model.js:3:14"), "JS:*step model.js:3:14");
}
END_TEST

void add_name_tests(TCase *tests) {
    tcase_add_loop_test(tests, functions_have_the_names_that_were_written, 0, (int)COUNT(NAMES));
    tcase_add_test(tests, generated_code_names_no_folder);
}
