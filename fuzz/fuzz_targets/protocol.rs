//! Lines of the engine protocol, in both directions.
#![no_main]

use std::io;

use kriegbench_cli::tools::Server;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for line in String::from_utf8_lossy(bytes).lines() {
        kriegbench_external::read_as_client(line);
    }
    for spec in ["recapture", "particles=2,nodes=10"] {
        let _ = kriegbench_external::serve(Server::new(spec).unwrap(), bytes, io::sink());
    }
});
