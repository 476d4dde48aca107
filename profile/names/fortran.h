/* The symbols of Fortran's procedures, which each compiler writes in its own way. */
#ifndef NAMES_FORTRAN_H
#define NAMES_FORTRAN_H

/* Such as "mesh::refine", whichever of gfortran, ifx and flang wrote it. NULL if it is in none of their forms. */
const char *fortran_name(const char *symbol);

#endif
