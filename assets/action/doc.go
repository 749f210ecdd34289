// Package action reads and writes action files: the values of named actors' tracks, one
// for each tick. The packed form is a header and parts that decode independently, so that
// a file can be streamed and sought. The text form is a table that people can write.
// Neither loses anything of the other. The package knows only bytes, and nothing of what
// a track means but its name.
package action
