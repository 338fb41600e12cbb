//! The names of the options of Apple's linker, by what becomes of them.

use anyhow::{Result, bail};

/// Those that are translated, and take the next word. GNU ld has some of these names too.
#[rustfmt::skip]
pub const WITH_VALUE: &[&str] = &[
    "-framework", "-needed_framework", "-weak_framework", "-F", "-install_name",
    "-dylib_install_name", "-rpath", "-undefined", "-filelist", "-map", "-objc_abi_version",
    "-force_load", "-u",
];

/// Each asks for what an ELF link does anyway.
#[rustfmt::skip]
pub const ALREADY_SO: &[&str] = &[
    "-dynamic", "-flat_namespace", "-force_flat_namespace", "-headerpad_max_install_names",
    "-search_paths_first", "-single_module", "-no_deduplicate", "-reproducible", "-lSystem",
    "-no_adhoc_codesign", "-no_warn_duplicate_libraries", "-no_compact_unwind",
    "-no_objc_category_merging", "-execute",
];

/// A name that ends in `*` stands for all that start so.
#[rustfmt::skip]
const IMPOSSIBLE: &[(&str, &[&str])] = &[
    ("Linux has no version of Apple's systems, so remove it", &[
        "-platform_version", "-sdk_version", "-macosx_version_min", "-macos_version_min",
        "-ios_version_min", "-iphoneos_version_min", "-ios_simulator_version_min",
        "-tvos_version_min", "-watchos_version_min",
    ]),
    ("an ELF library's version is part of its name, so put it in -install_name", &[
        "-current_version", "-compatibility_version", "-dylib_current_version",
        "-dylib_compatibility_version",
    ]),
    ("ELF has no optional libraries, so link it as usual or use dlopen", &[
        "-weak-l*", "-weak_library", "-lazy-l*", "-lazy_library", "-lazy_framework", "-delay-l*",
        "-delay_library", "-delay_framework", "-weak_reference_mismatches",
    ]),
    ("ELF has one kind of dependency, so link it as usual", &[
        "-reexport-l*", "-reexport_*", "-upward-l*", "-upward_*", "-needed-l*", "-needed_library",
        "-merge-l*", "-merge_*", "-sub_library", "-sub_umbrella", "-umbrella", "-allowable_client",
        "-client_name", "-dylib_file",
    ]),
    ("choose what is exported with -Wl,--version-script", &[
        "-exported_symbol*", "-unexported_symbol*", "-no_exported_symbols", "-reexported_symbols_list",
        "-hidden-l*", "-load_hidden", "-keep_private_externs",
    ]),
    ("give objrt-cc its own -arch or --sysroot", &["-arch", "-arch_*", "-syslibroot"]),
    ("it is for Mach-O files, and this link makes ELF", &[
        "-sectcreate", "-sectalign", "-sectorder", "-segcreate", "-segaddr", "-segalign",
        "-segprot", "-seg1addr", "-seg_addr_table*",
        "-segs_read_*", "-image_base", "-pagezero_size", "-stack_size",
        "-headerpad", "-order_file", "-alias", "-alias_list", "-twolevel_namespace*",
        "-multiply_defined*", "-multi_module", "-read_only_relocs", "-prebind*", "-noprebind",
        "-application_extension", "-no_application_extension", "-bitcode_*", "-adhoc_codesign",
        "-no_uuid", "-random_uuid", "-fixup_chains", "-no_fixup_chains", "-no_weak_*",
        "-interposable*", "-mark_dead_strippable_dylib", "-no_implicit_dylibs", "-make_mergeable",
        "-no_dead_strip_inits_and_terms", "-rename_section", "-rename_segment", "-dylinker*",
    ]),
    ("only Apple's linker has it, so remove it", &[
        "-dependency_info", "-object_path_lto", "-cache_path_lto", "-lto_library", "-add_ast_path",
        "-final_output", "-debug_variant", "-oso_prefix", "-ld_classic", "-ld_new", "-why_load",
        "-whyload", "-why_live", "-whatsloaded", "-search_dylibs_first", "-noall_load",
        "-warn_*", "-unaligned_pointers", "-objc_gc*", "-objc_stubs_*", "-objc_category_merging",
        "-objc_relative_method_lists", "-order_file_statistics", "-executable_path",
        "-encryptable", "-uikitformac_version_min", "-commons", "-dtrace", "-preload", "-kext",
    ]),
];

pub fn refuse_if_impossible(option: &str) -> Result<()> {
    let is_named = |name: &&str| match name.strip_suffix('*') {
        Some(start) => option.starts_with(start),
        None => option == *name,
    };
    match IMPOSSIBLE.iter().find(|(_, names)| names.iter().any(is_named)) {
        Some((reason, _)) => bail!("{option} is not supported: {reason}"),
        None => Ok(()),
    }
}

/// Apple's names have underscores where an ELF linker's have hyphens. But after some letters the rest
/// of the word may be a file or a symbol, as in `-lfoo_bar`.
pub fn is_unknown_to_elf(option: &str) -> bool {
    const LETTERS_WITH_VALUE: [char; 7] = ['e', 'h', 'l', 'o', 'u', 'y', 'z'];
    const KNOWN: [&str; 4] = ["all_load", "bundle_loader", "call_shared", "non_shared"];
    let Some(name) = option.strip_prefix('-') else { return false };
    name.contains('_')
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
        && name.starts_with(|it: char| it.is_ascii_lowercase() && !LETTERS_WITH_VALUE.contains(&it))
        && !name.starts_with("melf_")
        && !KNOWN.contains(&name)
}
