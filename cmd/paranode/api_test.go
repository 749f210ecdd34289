package main

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var rewriteLists = flag.Bool("api", false, "rewrite the lists of what is promised from the source")

// apiList has a line for all that other modules can use, and so for all that we promise.
const apiList = "testdata/api.txt"

// A face holds the lines of one package by the name that they hang on, such as a method's type.
type face map[string][]string

func (f face) add(name, line string) { f[name] = append(f[name], line) }

// typesOf leaves out the names of parameters and results, which callers do not depend on.
func typesOf(fields *ast.FieldList) string {
	if fields == nil {
		return ""
	}
	var all []string
	for _, field := range fields.List {
		all = append(all, slices.Repeat([]string{spelling(field.Type)}, max(1, len(field.Names)))...)
	}
	return strings.Join(all, ", ")
}

func signature(fn *ast.FuncType) string {
	results := typesOf(fn.Results)
	if fn.Results.NumFields() > 1 {
		results = "(" + results + ")"
	}
	return strings.TrimSpace("(" + typesOf(fn.Params) + ") " + results)
}

func spelling(of ast.Expr) string {
	switch of := of.(type) {
	case nil:
		return ""
	case *ast.FuncType:
		return "func" + signature(of)
	default:
		return types.ExprString(of)
	}
}

// bareName gives T for *pkg.T[A].
func bareName(of ast.Expr) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(spelling(of), "*"), "[")
	return name[strings.LastIndex(name, ".")+1:]
}

func (f face) addType(spec *ast.TypeSpec) {
	name, members := spec.Name.Name, &ast.FieldList{}
	switch of := spec.Type.(type) {
	case *ast.StructType:
		f.add(name, name+" struct")
		members = of.Fields
	case *ast.InterfaceType:
		f.add(name, name+" interface")
		members = of.Methods
	default:
		if spec.Assign.IsValid() {
			f.add(name, name+" = "+spelling(of))
		} else {
			f.add(name, name+" type "+spelling(of))
		}
	}
	for _, member := range members.List {
		if member.Names == nil {
			f.add(name, name+" embeds "+spelling(member.Type))
		}
		for _, field := range member.Names {
			if field.IsExported() {
				f.add(name, name+"."+field.Name+" "+spelling(member.Type))
			}
		}
	}
}

func (f face) addDeclaration(declaration ast.Decl) {
	switch declaration := declaration.(type) {
	case *ast.FuncDecl:
		switch name := declaration.Name.Name; {
		case !ast.IsExported(name):
		case declaration.Recv == nil:
			f.add(name, name+signature(declaration.Type))
		default:
			owner := bareName(declaration.Recv.List[0].Type)
			f.add(owner, owner+"."+name+signature(declaration.Type))
		}
	case *ast.GenDecl:
		for _, spec := range declaration.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				f.addType(spec)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					f.add(name.Name, strings.TrimSpace(name.Name+" "+declaration.Tok.String()+" "+spelling(spec.Type)))
				}
			}
		}
	}
}

// facesIn reads every package that can be imported, by its folder.
func facesIn(module fs.FS) (map[string]face, error) {
	faces := map[string]face{}
	return faces, fs.WalkDir(module, ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") || strings.Contains(file, "/testdata/") {
			return err
		}
		source, err := fs.ReadFile(module, file)
		if err != nil {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.SkipObjectResolution)
		if err != nil || parsed.Name.Name == "main" {
			return err
		}
		dir := path.Dir(file)
		if faces[dir] == nil {
			faces[dir] = face{}
		}
		for _, declaration := range parsed.Decls {
			faces[dir].addDeclaration(declaration)
		}
		return nil
	})
}

var (
	mention = regexp.MustCompile(`(?:(\w+)\.)?(\w+)`)
	// hidden lines are about unexported types, of which only the members can be used.
	hidden = regexp.MustCompile(`^[a-z]\w* | embeds \*?[a-z]\w*$`)
)

// exportedAPI lists the exported names of the packages that are not internal,
// and the internal or unexported types that those hand out, since their fields
// and methods are promised too. It takes a package to be named as its folder.
func exportedAPI(module fs.FS) ([]string, error) {
	faces, err := facesIn(module)
	var api []string
	seen := map[[2]string]bool{}
	var list func(dir, name string)
	list = func(dir, name string) {
		if seen[[2]string{dir, name}] {
			return
		}
		seen[[2]string{dir, name}] = true
		for _, line := range faces[dir][name] {
			if !hidden.MatchString(line) {
				api = append(api, dir+": "+line)
			}
			for _, named := range mention.FindAllStringSubmatch(line, -1)[1:] {
				if named[1] == "" {
					list(dir, named[2])
				}
				for other := range faces {
					if parent, _, internal := strings.Cut(other, "/internal/"); internal && within(dir, parent) && path.Base(other) == named[1] {
						list(other, named[2])
					}
				}
			}
		}
	}
	for dir, names := range faces {
		for name := range names {
			if ast.IsExported(name) && !strings.Contains(dir, "/internal/") {
				list(dir, name)
			}
		}
	}
	slices.Sort(api)
	return slices.Compact(api), err
}

// expectListed compares what the source promises with a committed list.
func expectListed(t *testing.T, list string, found []string) {
	t.Helper()
	if *rewriteLists {
		if err := os.WriteFile(list, []byte(strings.Join(found, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(list)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range listed {
		if !slices.Contains(found, line) {
			t.Errorf("promised, and gone: %s", line)
		}
	}
	for _, line := range found {
		if !slices.Contains(listed, line) {
			t.Errorf("newly promised: %s", line)
		}
	}
	if t.Failed() {
		t.Logf("If that is meant: go test ./cmd/paranode -run %s -api", t.Name())
	}
}

func TestTheExportedAPIIsAsListed(t *testing.T) {
	api, err := exportedAPI(os.DirFS("../.."))
	if err != nil {
		t.Fatal(err)
	}
	expectListed(t, apiList, api)
}

func TestTheAPIListFollowsWhatIsHandedOut(t *testing.T) {
	api, err := exportedAPI(fstest.MapFS{
		"a/a.go": {Data: []byte(`package a
			const Max, least = 2, 1
			type Shown = b.Inner
			type Open struct { base; N, hidden int }
			type base struct{}
			type private struct{ N int }
			func (*base) Close() error
			func (private) Close()
			func New(x, y int) (o *Open, err error)`)},
		"a/a_test.go":       {Data: []byte("package a; func TestIt()")},
		"a/internal/b/b.go": {Data: []byte("package b; type Inner struct{ Parts []Part }; type Part uint8; type Other int")},
		"c/main.go":         {Data: []byte("package main; func Run()")},
	})
	want := []string{
		"a/internal/b: Inner struct", "a/internal/b: Inner.Parts []Part", "a/internal/b: Part type uint8",
		"a: Max const", "a: New(int, int) (*Open, error)", "a: Open struct", "a: Open.N int",
		"a: Shown = b.Inner", "a: base.Close() error",
	}
	if err != nil || !slices.Equal(api, want) {
		t.Errorf("listed %q (%v), want %q", api, err, want)
	}
}
