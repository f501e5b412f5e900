//! Entries of the Life Lexicon, which comes with Golly, against what it says of them.

use ticklife::analysis::{Kind, identify};
use ticklife::{Control, Universe};

#[test]
#[ignore = "needs Golly"]
fn guns_and_puffers_have_the_period_and_the_speed_that_the_lexicon_gives() {
    for (name, period, speed) in [
        ("B-52 bomber", 104, None),
        ("p690 gun", 690, None),
        ("p60 gun", 60, None),
        ("puffer train", 140, Some("c/2 orthogonal")),
        ("frothing puffer", 78, Some("c/2 orthogonal")),
        ("Noah's ark", 1344, Some("c/12 diagonal")),
        ("tubstretcher", 4, Some("c/4 diagonal")),
        ("spacefiller", 4, None),
    ] {
        let found = identify(&Universe::load(name).unwrap(), 1 << 20, Control::default()).unwrap();
        assert_eq!((found.kind, found.period, found.speed().as_deref()), (Kind::Grows, Some(period), speed), "{name}");
    }
}
