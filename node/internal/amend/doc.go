// Package amend rewrites a manifest as its author would: it makes the smallest edit that
// has an effect, and leaves every other byte as it was. Each result is parsed again and
// compared with what was meant, so an odd way of writing TOML gives an error and never a
// wrong manifest. It knows nothing of releases or nodes.
package amend
