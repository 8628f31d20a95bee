use std::num::NonZeroUsize;
use std::sync::Arc;

use retick_emu::Machine;
use retick_props::{Campaign, Judge, Policy, Rules, Situation, Totals, compare};
use retick_replay::Trace;
use retick_testkit::corpus;

use crate::{MACHINES, campaign, check, open};

#[test]
fn the_result_does_not_depend_on_the_number_of_threads() {
    let subject = open(&corpus("dragon/faults/any-key.toml"), None, None);
    let on = |jobs| {
        let jobs = NonZeroUsize::new(jobs).unwrap();
        Campaign { jobs, ..campaign(256) }.run(&subject, &|| {}).unwrap()
    };
    assert!(on(1).1.is_some());
    assert_eq!(on(1), on(5));
}

#[test]
fn shards_together_run_exactly_the_whole() {
    let subject = open(&corpus("msx/code/turns.toml"), None, None);
    let mut parts = Totals::default();
    for shard in ["1/3", "2/3", "3/3"] {
        let part = Campaign { shard: shard.parse().unwrap(), ..campaign(11) };
        parts.add(&part.run(&subject, &|| {}).unwrap().0);
    }
    assert_eq!(parts.cases, 11);
    assert_eq!(parts, check(&subject, 11).0);
}

#[test]
fn the_plain_inputs_of_an_aimed_run_give_the_same_run() {
    for spec in ["msx/turns.toml", "dragon/turns.toml", "msx/code/turns.toml"] {
        let subject = open(&corpus(spec), None, None);
        for index in 0..16 {
            let run = subject.run(&subject.case(7, index)).unwrap();
            let (mut machine, inputs) =
                (Machine::new(subject.setup()).unwrap(), run.done().inputs());
            let (mut inputs, end) = (inputs.as_slice(), run.machine().now());
            machine.play_until(&mut inputs, end);
            assert_eq!(machine.digest(), run.machine().digest(), "{spec}, case {index}");
        }
    }
}

#[test]
fn a_trace_alone_gives_the_same_failure_again() {
    for machine in MACHINES {
        for spec in ["faults/quit-wins.toml", "faults/no-wrap.toml", "code/one-poll-late.toml"] {
            let example = check(&open(&corpus(machine).join(spec), None, None), 64).1.unwrap();
            let trace = Trace::from_bytes(&example.trace().unwrap()).unwrap();
            let stored = trace.failure.clone().unwrap();
            let mut machine = Machine::new(&trace.setup(None).unwrap()).unwrap();
            let symbols = stored.symbols.as_deref().unwrap_or_default();
            let rules = Arc::new(Rules::from_texts(&stored.spec, symbols, &machine).unwrap());
            machine.set_probes(rules.probes());
            let (mut judge, mut inputs) = (Judge::new(rules), trace.inputs.as_slice());
            while judge.play(&mut machine, &mut inputs, trace.length).unwrap().is_some() {}
            assert_eq!(judge.failure(stored.spec.clone(), stored.symbols.clone()), Some(stored));
        }
    }
}

#[test]
fn each_policy_improves_what_it_is_for() {
    let subject = open(&corpus("msx/code/turns.toml"), None, None);
    let policies = Policy::NAMES.map(|name| Policy::default().with(name).unwrap());
    let (scores, broken) = compare(&subject, &campaign(16), &policies, &|| {}).unwrap();
    let [default, carry, _, queue, catch_up] = scores[..] else { panic!("five policies") };
    let tally = check(&subject, 16).0.tally;
    assert_eq!((broken, default.expiries), (0, tally.count(Situation::Expiry)));
    assert!(
        carry.drift < default.drift && queue.lost < default.lost && catch_up.turns > default.turns
    );
}
