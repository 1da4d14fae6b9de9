//! Tells whether this very binary would start on a pipeline's machine, which is x86-64 Linux.

use std::env::{self, consts};
use std::fs;

use object::Endianness;
use object::read::elf::{ElfFile64, ProgramHeader};

const USUAL_LOADER: &[u8] = b"/lib64/ld-linux-x86-64.so.2";

/// A release of the GNU C library, as its major and its minor number.
pub type GlibcVersion = (u32, u32);

/// The binary's content, or why a machine with this C library could not run it.
pub fn for_machine_with(glibc: GlibcVersion) -> Result<Vec<u8>, String> {
    if (consts::OS, consts::ARCH) != ("linux", "x86_64") {
        return Err(format!(
            "it is built for {} on {}",
            consts::OS,
            consts::ARCH
        ));
    }
    let binary = env::current_exe()
        .and_then(fs::read)
        .map_err(|cause| format!("it cannot read itself: {cause}"))?;
    match obstacle(&binary, glibc) {
        Ok(None) => Ok(binary),
        Ok(Some(obstacle)) => Err(obstacle),
        Err(cause) => Err(format!("it cannot read itself: {cause}")),
    }
}

/// A static binary names no loader and no version, and so meets none.
fn obstacle(binary: &[u8], glibc: GlibcVersion) -> object::Result<Option<String>> {
    let elf = ElfFile64::<Endianness>::parse(binary)?;
    for header in elf.elf_program_headers() {
        if let Some(loader) = header.interpreter(elf.endian(), binary)?
            && loader != USUAL_LOADER
        {
            return Ok(Some(format!(
                "it needs the loader {}",
                loader.escape_ascii()
            )));
        }
    }
    let too_new = newest_glibc_needed(&elf)?.filter(|needed| *needed > glibc);
    Ok(too_new.map(|(major, minor)| {
        format!(
            "it needs glibc {major}.{minor}, and the pipeline's machine has {}.{}",
            glibc.0, glibc.1
        )
    }))
}

fn newest_glibc_needed(elf: &ElfFile64<'_>) -> object::Result<Option<GlibcVersion>> {
    let (sections, endian) = (elf.elf_section_table(), elf.endian());
    let Some((libraries, names_section)) = sections.gnu_verneed(endian, elf.data())? else {
        return Ok(None);
    };
    let names = sections.strings(endian, elf.data(), names_section)?;
    let mut newest = None;
    for library in libraries {
        let (_, versions) = library?;
        for version in versions {
            newest = newest.max(glibc_version(version?.name(endian, names)?));
        }
    }
    Ok(newest)
}

/// The (2, 34) of `GLIBC_2.34`.
fn glibc_version(name: &[u8]) -> Option<GlibcVersion> {
    let mut numbers = str::from_utf8(name)
        .ok()?
        .strip_prefix("GLIBC_")?
        .split('.');
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
}

#[cfg(all(
    test,
    target_os = "linux",
    target_arch = "x86_64",
    target_env = "gnu",
    not(target_feature = "crt-static")
))]
mod tests {
    use super::*;

    #[test]
    fn a_binary_is_refused_only_for_an_older_c_library_or_another_loader() {
        let mut binary = for_machine_with((9, 0)).unwrap();
        let refusal = for_machine_with((2, 5)).unwrap_err();
        assert!(
            refusal.contains("needs glibc 2.") && refusal.ends_with("has 2.5"),
            "{refusal}"
        );

        let loader = memchr::memmem::find(&binary, USUAL_LOADER).unwrap();
        binary[loader..][..6].copy_from_slice(b"/store");
        let refusal = obstacle(&binary, (9, 0)).unwrap().unwrap();
        assert_eq!(refusal, "it needs the loader /store/ld-linux-x86-64.so.2");
    }
}
