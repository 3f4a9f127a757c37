; Power flows from the mains through closed switches. A lamp can be changed only while it is dead.
(define (domain lamps)
  (:requirements :adl :derived-predicates)
  (:types switch lamp - node)
  (:constants mains - node)
  (:predicates (wired ?from ?to - node) (closed ?s - switch) (blown ?l - lamp)
               (live ?n - node) (lit ?l - lamp))

  (:derived (live ?n - node)
    (or (wired mains ?n)
        (exists (?s - switch) (and (wired ?s ?n) (closed ?s) (live ?s)))))
  (:derived (lit ?l - lamp) (and (live ?l) (not (blown ?l))))

  (:action flip
    :parameters (?s - switch)
    :effect (and (when (closed ?s) (not (closed ?s)))
                 (when (not (closed ?s)) (closed ?s))))

  (:action change
    :parameters (?l - lamp)
    :precondition (and (blown ?l) (not (live ?l)))
    :effect (not (blown ?l))))
