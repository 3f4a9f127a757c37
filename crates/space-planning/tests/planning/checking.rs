//! The plan checker.

use search_core::Limits;
use space_planning::{Pddl, Source, Verdict};

use crate::grounding::seeds;
use crate::random::RandomTask;

fn check(pddl: &Pddl, plan: &str) -> Verdict {
    pddl.check(&Source::new("plan", plan), Limits::none()).unwrap()
}

fn own(name: &str) -> Pddl {
    let folder = format!("{}/tasks/{name}", env!("CARGO_MANIFEST_DIR"));
    Pddl::read(format!("{folder}/domain.pddl"), format!("{folder}/problem.pddl")).unwrap()
}

#[test]
fn random_walks_get_the_verdict_of_the_plain_interpreter() {
    let mut kinds = [0; 3];
    for seed in seeds() {
        let (random, mut rng) = (RandomTask::new(seed), fastrand::Rng::with_seed(seed));
        let pddl = Pddl::parse(&random.domain(), &random.problem()).unwrap();
        let (mut world, mut plan, mut cost, mut steps) =
            (Some(random.start()), String::new(), 0, 0);
        while let Some(before) = world
            && steps < 6
            && !random.is_goal(before)
        {
            let mut choices: Vec<_> = random.steps(before).into_iter().collect();
            choices.retain(|(_, result)| result.is_some() || rng.u8(..10) == 0);
            let Some((name, result)) = rng.choice(choices) else { break };
            (world, cost) = (result.map(|it| it.0), cost + result.map_or(0, |it| it.1));
            (plan, steps) = (plan + &name + "\n", steps + 1);
        }
        match (check(&pddl, &plan), world.map(|world| random.is_goal(world))) {
            (verdict, Some(true)) if verdict == (Verdict::Valid { steps, cost }) => kinds[0] += 1,
            (Verdict::GoalUnmet { .. }, Some(false)) => kinds[1] += 1,
            (Verdict::BadStep { step, .. }, None) if step == steps => kinds[2] += 1,
            (verdict, _) => panic!("seed {seed}: {verdict}"),
        }
    }
    assert!(kinds.iter().all(|&count| count > 100), "{kinds:?}");
}

#[test]
fn a_verdict_names_the_step_and_the_condition() {
    let (ferry, lamps) = (own("ferry"), own("lamps"));
    for (pddl, plan, said) in [
        (
            &ferry,
            "; first\n(BOARD van harbour)\n(land van island)",
            "step 2 on line 3, (land van island): it needs (moored island), which is false",
        ),
        (&ferry, "(sail harbour reef)", "its cost (distance harbour reef) has no value"),
        (&ferry, "(sial harbour reef)", "unknown action `sial`; did you mean `sail`?"),
        (&ferry, "(sail harbor reef)", "unknown object `harbor`; did you mean `harbour`?"),
        (&ferry, "(sail harbour van)", "`van` is not of type `port`"),
        (&ferry, "(sail harbour)", "the number of arguments must be 2, not 1"),
        (&lamps, "(change hall)", "it needs (not (live hall)), which is false"),
        (
            &lamps,
            "(flip fuse) (change hall) (change attic) (flip fuse)",
            "the goal needs (lit boiler), which is false at the end",
        ),
        (
            &lamps,
            "0: (flip fuse) [1]\n1: (change hall) [1]\n(change attic)(flip fuse)(flip cellar)",
            "5 steps, cost 5",
        ),
    ] {
        let verdict = check(pddl, plan).to_string();
        assert!(verdict.ends_with(said), "{verdict}");
    }
    let error =
        ferry.check(&Source::new("plan", "(sail harbour island)\nsail back"), Limits::none());
    assert_eq!(
        error.unwrap_err().to_string(),
        "plan:2:1: expected a step such as `(move a b)`, but found `sail`"
    );
}
