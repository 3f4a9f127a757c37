(define (problem swap)
  (:domain ferry)
  (:objects van taxi - car  harbour island reef - port)
  (:init (moored harbour) (empty) (at van harbour) (at taxi island)
         ; There is no crossing without a distance, so the reef is cut off.
         (= (distance harbour island) 5) (= (distance island harbour) 5)
         (= (total-cost) 0))
  (:goal (and (at van island) (at taxi harbour)))
  (:metric minimize (total-cost)))
