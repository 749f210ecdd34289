// Package freeze packs the values that only one owner reaches into compact
// bytes, and rebuilds them so that a script cannot tell. What anyone else
// reaches as well is kept by reference. The bytes never leave the process, so
// they are trusted and carry no version.
package freeze
