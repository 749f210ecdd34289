package npl

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"paranode/npl/internal/analysis"
	"paranode/npl/internal/spell"
)

// oversights warns of a manifest or a main neuron that is legal to lack, where the folder
// suggests that the author thinks it is there.
func (ns *Namespace) oversights(ctx context.Context, paths []string) (findings []Finding) {
	warn := func(path string, line int, format string, args ...any) {
		findings = append(findings, Finding{Path: path, Line: max(line, 1), Severity: analysis.Warning,
			Rule: analysis.ManifestRule, Message: fmt.Sprintf(format, args...)})
	}
	m := ns.Manifest
	if m.partial {
		return nil
	}
	if _, err := ns.files.Find(ctx, ManifestFile); err != nil {
		if meant := misnamed(ManifestFile, paths); meant != "" {
			warn(meant, 1, "this is not read as the manifest: if it is one, name it %s", ManifestFile)
		}
	}
	if _, err := ns.Main(ctx); err != nil && m.Main == "" {
		if meant := misnamed("main.npl", paths); meant != "" && !m.IsPublic(meant) && m.GroupOf(meant) == PlayerGroup {
			warn(meant, 1, "the world has no main neuron: if this is it, name it main.npl")
		}
	}
	folded := make([]string, len(paths))
	for i, path := range paths {
		folded[i] = fold(path)
	}
	for _, group := range m.Groups {
		for _, entry := range group.files {
			named := func(path string) bool { return matches(entry.Pattern, path) }
			if _, gone := m.FateOf(entry.Pattern); !entry.Excludes && !gone && !slices.ContainsFunc(folded, named) {
				warn(ManifestFile, m.lines["groups."+group.Name+".files"], "no file matches %q, so what was meant for group %q may run on players' nodes: correct it or take it out",
					entry.Pattern, group.Name)
				break
			}
		}
	}
	return findings
}

// misnamed finds a file of the root whose name is a slip away from want, or has gained an
// ending from an editor.
func misnamed(want string, paths []string) string {
	for _, name := range paths {
		if strings.Contains(name, "/") {
			continue
		}
		if strings.EqualFold(strings.TrimSuffix(name, path.Ext(name)), want) || spell.Slip(name, want) {
			return name
		}
	}
	return ""
}
