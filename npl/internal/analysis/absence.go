package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"paranode/npl/internal/vocabulary"
)

// leftOut are the globals of standard Lua that the sandbox lacks, and what to do instead.
var leftOut = map[string]string{
	"require": "use NPL.load", "dofile": "use NPL.load", "loadfile": "use NPL.load", "module": "use NPL.export",
	"package": "use NPL.load", "io": "scripts have no files, but players have ParaStore", "debug": "scripts have no debug library",
}

// judgeAbsences runs once the whole file has shown which names it tests for.
func (w *walker) judgeAbsences() {
	for _, a := range w.absences {
		if a.excused || w.tested[a.key()] {
			continue
		}
		judge := w.judgeMember
		if a.among == nil {
			judge = w.judgeGlobal
		}
		if d := judge(a); d.Message != "" {
			d.Line, d.Rule = a.line, NameRule
			w.doubts = append(w.doubts, d)
			// One line may mend all the uses of a global.
			w.tested[a.key()] = a.among == nil
		}
	}
}

func (w *walker) judgeMember(a *absence) (d doubt) {
	meant := w.speller.nearest(a.name, func() []string { return slices.Sorted(maps.Keys(a.among.Members)) })
	// Other code may have added to a library that it was handed.
	extensible := a.among.Kind == vocabulary.Library && (w.lent[a.owner] || w.reflective)
	if meant == "" && (extensible || a.protected) {
		return d
	}
	if _, shared := w.api.Builtins[a.owner]; shared || extensible {
		d.unlessDefined = a.name
	}
	d.Severity = errorIf(a.needed && !extensible && !a.protected)
	if _, isType := w.api.Types[a.owner]; isType {
		d.Message = fmt.Sprintf("this %s has no method or field %.60s: %s", a.owner, a.name, advice(meant, "see the reference for what it has"))
		return d
	}
	otherwise := "see the reference for what it has"
	if meant != "" {
		meant = a.owner + "." + meant
	} else if _, found := w.api.Globals[a.owner].Members[a.name]; found {
		otherwise = "a behaviour does not have it"
	} else if home := w.homeOf(a.name); home != "" {
		meant = home + "." + a.name
	} else if w.words[a.name].Kind == vocabulary.Function {
		meant = a.name // as for later Luas' table.unpack
	}
	d.Message = fmt.Sprintf("there is no %s.%.60s: %s", a.owner, a.name, advice(meant, otherwise))
	return d
}

// homeOf finds a library that has a member.
func (w *walker) homeOf(member string) (home string) {
	for name, word := range w.words {
		if _, found := word.Members[member]; found && (home == "" || name < home) {
			home = name
		}
	}
	return home
}

// judgeGlobal passes over one that is only read, since nil is a fine value for state.
func (w *walker) judgeGlobal(a *absence) (d doubt) {
	if !a.needed || w.reflective || a.protected {
		return d
	}
	meant := w.speller.nearest(a.name, func() []string {
		return append(slices.Sorted(maps.Keys(w.globals)), slices.Sorted(maps.Keys(w.words))...)
	})
	instead := leftOut[a.name]
	if _, found := w.api.Globals[a.name]; found {
		instead = "a behaviour does not have it"
	}
	if instead != "" || len(a.name) < len("NPL") {
		meant = ""
	}
	// Any other may be state that an earlier release has left.
	word, isAPI := w.words[meant]
	d.Severity = errorIf(instead != "" || isAPI && word.Kind != vocabulary.Value && (len(meant) >= minGuessable || meant == "NPL"))
	d.ifNeuron = d.Severity == Warning
	d.Message = fmt.Sprintf("there is no global %.60s: %s", a.name,
		advice(meant, cmp.Or(instead, "each file has its own globals, and this one never assigns it")))
	return d
}
