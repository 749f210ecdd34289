package analysis

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/declare"
	"paranode/npl/internal/sandbox"
)

// checkLinks finds the mail that a neuron would not take.
func (l *linker) checkLinks(f *file) {
	for _, k := range f.links {
		if !k.as.sends() || k.excused {
			continue
		}
		if why := objection(k.to.declaration, k.message); why != "" {
			l.report(f, k.line, errorIf(k.certain()), MessageRule, fmt.Sprintf("%s would refuse this message: %s", k.to.path, why))
		}
		if l.Unplaced {
			continue
		}
		groups, sure := l.groupsOf(f, k.place)
		for _, group := range groups {
			if why, certain := refusal(f, k, group); why != "" {
				l.report(f, k.line, errorIf(certain && sure && k.certain()), AccessRule, why)
			} else if why, certain := privacy(f, k, group); why != "" {
				l.add(f, Finding{Line: k.line, Severity: errorIf(certain && sure && k.certain()), Rule: AccessRule, Message: why, Private: k.to.path})
			}
		}
	}
}

// groupsOf gives the groups in which a line may run, and says whether it runs in each of
// them if it runs at all.
func (l *linker) groupsOf(f *file, at place) (groups []string, sure bool) {
	if at.inActivation {
		return []string{f.group}, true
	}
	// Any group may be the one that loads a file by a computed address.
	sure = f.mailed || len(f.loaders) > 0 || !l.untraced[Load]
	if len(f.runsIn) < 2 || !at.inFunction && !at.inBranch {
		return f.runsIn, sure
	}
	// Of a library that several groups load, each may call its own part.
	if at.member != "" && at.inFunction && !l.usedByPlayers[at.member] {
		return slices.DeleteFunc(slices.Clone(f.runsIn), func(group string) bool { return group == players }), false
	}
	return f.runsIn, false
}

// refusal says why mail from a group would not arrive, even at a public neuron.
func refusal(f *file, k link, group string) (why string, certain bool) {
	to := k.to
	switch {
	case to.group != group && k.as == Call:
		return fmt.Sprintf("%s is in another group, and NPL.call reaches only its own: use NPL.ask", to.path), true
	case to.group != group && k.as == Tile:
		return fmt.Sprintf("%s is in another group, and each group has a scene of its own: a tile's neuron must be in the pager's", to.path),
			!strings.Contains(k.text.head, "{i}")
	case group != players && to.group == players && !k.node && len(f.runsIn) == 1:
		return fmt.Sprintf(`%s is a player's file, so without a nid group %q reaches it only if its host is playing: write msg.nid .. ":%[1]s"`, to.path, group), false
	}
	return "", false
}

// privacy says why mail from a group needs its neuron to be public.
func privacy(f *file, k link, group string) (why string, certain bool) {
	switch to := k.to; {
	case group != players || to.public:
		return "", false
	case to.group != players:
		return fmt.Sprintf("%s is not public, so a player's node cannot activate it: add it to public in paranode.toml", to.path), true
	case k.node && k.text.start != thisNode && (k.text.start != sendingNode || f.public):
		return fmt.Sprintf("%s is not public, so a player's node cannot activate another's: add it to public in paranode.toml", to.path), false
	}
	return "", false
}

// objection is what a declaration would say to a message, whatever its unknown values are.
func objection(d *declare.Declaration, m message) string {
	if d == nil || m.literal == nil {
		return ""
	}
	unknown := func(name string) bool {
		return has(m.fields, name) && sandbox.Get(m.literal, lua.LString(name)) == lua.LNil
	}
	if d.By != "" && unknown(d.By) {
		return ""
	}
	_, err := d.Admit(m.literal)
	if err == nil {
		return ""
	}
	if !slices.ContainsFunc(m.fields, func(name string) bool { return unknown(name) && strings.HasPrefix(err.Error(), name+": ") }) {
		return err.Error()
	}
	// It has missed a field that will be there, and may have stopped short of one that will not.
	inputs := d.Inputs
	for _, request := range d.Requests {
		if sandbox.Get(m.literal, lua.LString(d.By)) == lua.LString(request.Name) {
			inputs = request.Inputs
		}
	}
	for _, field := range inputs.Fields {
		if field.Required && !has(m.fields, field.Name) {
			return field.Name + ": it is required"
		}
	}
	return ""
}
