//! Identifying a pattern.

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use ticklife::Error;
use ticklife::analysis;

use crate::errors::OrRaise;
use crate::job::{self, Resources};
use crate::state::{self, State};

/// The fields of an `Identity`.
#[pyfunction]
pub fn identify(py: Python<'_>, state: State, generations: u64, resources: Resources) -> PyResult<Bound<'_, PyDict>> {
    let found = job::run(py, move |cancel| {
        let universe = state.universe_with(resources.settings);
        analysis::identify(&universe, generations, job::control(cancel, resources.timeout)).or_raise()
    })?;
    let fields = PyDict::new(py);
    fields.set_item("kind", found.kind.name())?;
    fields.set_item("name", found.apgcode.as_deref().and_then(common_name))?;
    fields.set_item("period", found.period)?;
    fields.set_item("displacement", found.displacement)?;
    fields.set_item("speed", found.speed())?;
    fields.set_item("heat", found.heat)?;
    fields.set_item("population_range", found.population_range)?;
    fields.set_item("apgcode", found.apgcode)?;
    fields.set_item("lifespan", found.lifespan)?;
    fields.set_item("final_population", found.final_population)?;
    fields.set_item("census", found.census.map(|census| census.iter().into_py_dict(py)).transpose()?)?;
    fields.set_item("growth", found.growth)?;
    fields.set_item("growth_code", found.growth_code)?;
    fields.set_item("emits", found.emits.map(|emits| emits.iter().into_py_dict(py)).transpose()?)?;
    if let Some(measures) = found.measures {
        fields.set_item("mod", measures.modulus)?;
        fields.set_item("symmetry", measures.symmetry)?;
        fields.set_item("period_bounds", state::sides(measures.period_bounds))?;
        fields.set_item("volatility", measures.volatility)?;
        fields.set_item("strict_volatility", measures.strict_volatility)?;
        fields.set_item("temperature", measures.temperature)?;
        let (least, greatest) =
            measures.rule_range.map(|(least, greatest)| (least.to_string(), greatest.to_string())).unzip();
        fields.set_item("min_rule", least)?;
        fields.set_item("max_rule", greatest)?;
    }
    fields.set_item("followed", found.followed)?;
    fields.set_item("stopped", found.stopped.as_ref().map(Error::stop_name))?;
    Ok(fields)
}

/// The name that an object has in Life, such as "block" for "xs4_33", or None if it has no common one.
#[pyfunction]
pub fn common_name(apgcode: &str) -> Option<&'static str> {
    analysis::common_name(apgcode)
}
