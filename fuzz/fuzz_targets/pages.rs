//! A page to events: by discovery, then by the pattern that this learned.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Default::default();
    let Some(reading) = hedgerow_fuzz::read(bytes, &options, None) else { return };
    let Some(listing) = reading.listing else { return };
    listing.explain(&reading.hedge);
    if let Some((template, _)) = &listing.learned {
        hedgerow_fuzz::read(bytes, &options, Some(template));
    }
});
