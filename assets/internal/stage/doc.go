// Package stage adds a tree of files to a folder, all or nothing. The files are
// written in a hidden folder inside it and then moved into place. No name, and
// no symlink already there, leads a write outside. It knows nothing of releases.
package stage
