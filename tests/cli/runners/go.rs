//! `go test`
