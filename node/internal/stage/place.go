package stage

var placeCalls = api{}
