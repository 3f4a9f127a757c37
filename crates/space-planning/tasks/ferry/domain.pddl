; A ferry carries one car at a time between ports.
(define (domain ferry)
  (:requirements :typing :action-costs)
  (:types car port)
  (:predicates (at ?c - car ?p - port) (aboard ?c - car) (moored ?p - port) (empty))
  (:functions (total-cost) (distance ?from ?to - port))

  (:action board
    :parameters (?c - car ?p - port)
    :precondition (and (at ?c ?p) (moored ?p) (empty))
    :effect (and (aboard ?c) (not (at ?c ?p)) (not (empty)) (increase (total-cost) 1)))

  (:action land
    :parameters (?c - car ?p - port)
    :precondition (and (aboard ?c) (moored ?p))
    :effect (and (at ?c ?p) (empty) (not (aboard ?c)) (increase (total-cost) 1)))

  (:action sail
    :parameters (?from ?to - port)
    :precondition (moored ?from)
    :effect (and (moored ?to) (not (moored ?from)) (increase (total-cost) (distance ?from ?to)))))
