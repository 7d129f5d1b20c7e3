use race2048_shared::rules::{OnDeadlock, RuleChoices, Rules};
use race2048_shared::view::form::RulesForm;

fn pick(form: &RulesForm, label: &str) -> RulesForm {
    let option = form.fields.iter().flat_map(|field| &field.options).find(|option| option.label == label);
    RulesForm::new(option.unwrap().choices, false)
}

#[test]
fn every_option_is_the_chosen_one_once_it_is_picked() {
    let usual = RulesForm::new(RuleChoices::default(), false);
    for form in [pick(&usual, "3 × 3"), pick(&usual, "Best score"), pick(&usual, "Sudden death"), usual] {
        for (row, field) in form.fields.iter().enumerate() {
            for option in &field.options {
                let after = &pick(&form, &option.label).fields[row];
                assert_eq!(after.options[after.chosen].label, option.label);
            }
        }
    }
}

#[test]
fn a_choice_that_had_to_give_way_comes_back() {
    let sudden = pick(&pick(&RulesForm::new(RuleChoices::default(), false), "Sudden death"), "Race to 4096");
    let (small, scored) = (pick(&sudden, "3 × 3"), pick(&sudden, "Best score"));
    assert_eq!((small.rules.target.map(u64::from), scored.rules.on_deadlock), (Some(256), OnDeadlock::Chase));
    assert_eq!([pick(&small, "4 × 4").rules, pick(&scored, "Race to 4096").rules], [sudden.rules; 2]);
}

#[test]
fn a_visit_to_best_score_leaves_the_stuck_rule_alone() {
    let usual = RulesForm::new(Rules::default().into(), false);
    for form in [pick(&usual, "Sudden death"), usual] {
        // The terminal picks a row's only option at any sideways key.
        let scored = pick(&pick(&form, "Best score"), "Is chased");
        assert_eq!(pick(&scored, "Race to 2048").rules, form.rules);
    }
}
