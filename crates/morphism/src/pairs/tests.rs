use base::Text;

use super::*;

fn read(content: &str) -> Result<String, base::FileError> {
    Pairs::parse(&Text::new("pairs", content), PairsFormat::default()).map(|pairs| pairs.to_tsv())
}

#[test]
fn every_way_of_saving_gives_the_same_pairs() {
    let clean = "sol\tS O L\nles\tL E S\n";
    for saved in [
        "sol\tS O L\r\n\r\nles\tL E S",
        "Input,Output\nsol,S O L\nles,\"L E S\"\n,\n",
        "My table\n\noutput;input\nS O L;sol\nL E S;les\n",
        ";;; a dictionary\nsol  S O L\nles(2)  L E S # rare\n",
        "sol\t0.99\tS O L\nles\t1.0\tL E S\n",
    ] {
        assert_eq!(read(saved).as_deref(), Ok(clean), "{saved:?}");
    }
}

#[test]
fn an_empty_output_keeps_its_tab() {
    assert_eq!(read("ab\tx\nb\t\n").as_deref(), Ok("ab\tx\nb\t\n"));
}

#[test]
fn a_malformed_row_gives_its_line() {
    for content in ["ab\tx\n\nb\n", "ab\tx\n\nb\tx\ty\n"] {
        assert_eq!(read(content).unwrap_err().line, Some(3), "{content:?}");
    }
}
