//! Which form a result is written in.

use crate::option::Choice;
use crate::{Error, Form, Result, printable};
use std::path::Path;

/// The extensions of well-known forms that masume never writes.
const FOREIGN: &str = "7z avif bmp bz2 doc docx geojson gif gpkg gz h5 hdf5 htm html img jp2 jpeg jpg mat \
    mrc nc nii npz nrrd ods parquet pdf pkl ppm shp svg tsv vrt webp xls xlsx xml xyz xz zarr zip zst";
/// Names of forms that are plain words, and as extensions say nothing of a file.
const WORDS: [&str; 4] = ["digits", "list", "map", "table"];

impl Form {
    /// The form that is called `name`, or else the one that the extension of `path` stands for, in
    /// any letter case. It is `None` if neither says.
    ///
    /// ```
    /// use masume::Form;
    ///
    /// let of = |path: &str| Form::to_write(None, Some(path.as_ref()), Form::WRITTEN);
    /// assert_eq!((of("patches.TIF")?, of("answer.out")?), (Some(Form::Tiff), None));
    /// assert_eq!(of("level.map")?, None);
    /// assert!(of("patches.jpg").is_err());
    /// # Ok::<(), masume::Error>(())
    /// ```
    ///
    /// # Errors
    /// If that is a known form, and not one of those that are `possible` for the result.
    pub fn to_write(
        name: Option<&str>,
        path: Option<&Path>,
        possible: &[Form],
    ) -> Result<Option<Form>> {
        let extension = path.and_then(|path| path.extension()?.to_str());
        let extension = extension.filter(|extension| !WORDS.contains(&&*extension.to_lowercase()));
        let Some(asked) = name.or(extension) else { return Ok(None) };
        // `tsv` names a table to read, but a table is written with commas.
        let is_foreign = FOREIGN.split(' ').any(|known| known.eq_ignore_ascii_case(asked));
        match asked.parse() {
            Ok(form) if possible.contains(&form) && !is_foreign => return Ok(Some(form)),
            Err(_) if !is_foreign && name.is_none() => return Ok(None),
            Err(_) if !is_foreign => {
                return Form::among("to", asked, |form| possible.contains(form)).map(Some);
            }
            _ => {}
        }
        let cause = format!("this result cannot be written as {}", printable(asked));
        let names =
            possible.iter().map(|&form| if form == Form::Text { "txt" } else { form.name() });
        let names = Vec::from_iter(names);
        let fix = match name {
            Some(_) => format!("choose {}", names.join(" or ")),
            None => format!("end the file's name with .{}", names.join(" or .")),
        };
        Err(Error::advised(cause, fix))
    }
}
