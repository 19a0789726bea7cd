//! The study `bounds`: Theorems 1 and 2 at one threshold, for Figures 3b and 4.

use anyhow::Result;
use base::SettingError;
use r2bf::theory::Threshold;
use serde::Deserialize;
use serde_json::json;

use crate::experiment::study::{Run, Study};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    rho: f64,
    fan_in: usize,
}

impl Study for Bounds {
    fn check(&self) -> Result<(), SettingError> {
        SettingError::require(self.fan_in >= 1, "fan_in", self.fan_in, "at least 1")?;
        Threshold::new(self.rho).map(drop)
    }

    fn columns(&self) -> Vec<&'static str> {
        vec!["row", "part", "largest_fan_in", "bound", "width"]
    }

    fn run(&self, run: &mut Run) -> Result<()> {
        let threshold = Threshold::new(self.rho)?;
        for (part, most) in [("unit", threshold.most_unit_inputs()), ("neuron", threshold.most_neuron_inputs())] {
            run.row(json!({ "row": "fan-in", "part": part, "largest_fan_in": most }));
        }
        let (least, greatest) = threshold.widths(self.fan_in).into_inner();
        for (bound, width) in [("greatest", greatest), ("least", least)] {
            run.row(json!({ "row": "width", "bound": bound, "width": width }));
        }
        Ok(())
    }
}
