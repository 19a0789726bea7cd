//! The file that lists what may be sent to a system.

use base::{Alphabet, FileError, Text, Warning};

/// Reads an input from each line, without the spaces at its ends. Empty lines are skipped.
///
/// ```
/// use fsmith::{base::Text, jobs::read_inputs};
///
/// let (inputs, warnings) = read_inputs(&Text::new("inputs.txt", "HELO me\r\n\r\nQUIT\r\nQUIT\r\n"))?;
/// assert_eq!(inputs.names(), ["HELO me", "QUIT"]);
/// assert_eq!(warnings[0].line, Some(4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_inputs(text: &Text) -> Result<(Alphabet, Vec<Warning>), FileError> {
    let (mut inputs, mut warnings) = (Alphabet::default(), Vec::new());
    for (number, line) in text.filled_lines() {
        let input = line.trim();
        if inputs.get(input).is_some() {
            warnings.push(text.warning(number, format_args!("{input:?} is listed already, and counts once")));
        }
        inputs.intern(input).map_err(|error| text.limit_error(number, error))?;
    }
    if inputs.is_empty() {
        return Err(text.file_error("it lists no inputs", "write one input on each line"));
    }
    Ok((inputs, warnings))
}
