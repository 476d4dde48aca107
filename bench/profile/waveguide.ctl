; A dielectric waveguide in three dimensions, between absorbing layers, for a number of time steps.
(define-param steps 100)
(set! geometry-lattice (make lattice (size 12 6 6)))
(set! resolution 12)
(set! geometry (list (make block (center 0 0 0) (size infinity 1 1) (material (make medium (epsilon 12))))))
(set! pml-layers (list (make pml (thickness 1))))
(set! sources (list (make source (src (make continuous-src (frequency 0.2))) (component Ez) (center -4 0 0))))
(run-until (/ steps 2 resolution))
