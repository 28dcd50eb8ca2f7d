// Package scenario runs test files on the real engine, the real plugins and a
// temporary database, with a virtual clock.
package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/files"
)

// Test is one test document.
type Test struct {
	Name string
	At   document.Position

	// deploy is the workflows of its file, and all that it loads.
	deploy api.DeployRequest
	clock  time.Time
	steps  []*step
}

var defaultClock = time.Date(2027, time.January, 4, 9, 0, 0, 0, time.UTC)

// Load reads the tests of some files, and of every *.test.yaml under some
// directories. It reports all that is wrong with them together.
func Load(paths []string) ([]*Test, error) {
	names, err := find(paths)
	if err != nil {
		return nil, err
	}
	var tests []*Test
	var problems document.Problems
	for _, name := range names {
		file, err := files.Read(name)
		if err != nil {
			return nil, err
		}
		tests = append(tests, parseFile(file, &problems)...)
	}
	if len(problems) > 0 {
		return nil, files.Refusal(problems)
	} else if len(tests) == 0 {
		return nil, api.Errorf(api.Invalid, "found no test in %s; tests are in files named *.test.yaml", strings.Join(paths, ", "))
	}
	return tests, nil
}

func find(paths []string) ([]string, error) {
	var names []string
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			names = append(names, root) // reading it says what is wrong
			continue
		}
		err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && (strings.HasSuffix(path, ".test.yaml") || strings.HasSuffix(path, ".test.yml")) {
				names = append(names, filepath.Join(root, path))
			}
			return err
		})
		if inPath, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, api.Errorf(api.Invalid, "cannot read %s: %v", filepath.Join(root, inPath.Path), inPath.Err)
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) (repeated bool) {
		repeated, seen[filepath.Clean(name)] = seen[filepath.Clean(name)], true
		return repeated
	}), nil
}

func parseFile(file api.File, problems *document.Problems) []*Test {
	before := len(*problems)
	var tests []*Test
	var workflows strings.Builder // with blank lines for the tests, so that problems keep their lines
	line := 1
	for _, doc := range document.Read(file.Name, file.Content, problems) {
		switch {
		case doc.Root.Find("test").Key != nil:
			tests = append(tests, parseTest(doc.Root, filepath.Dir(file.Name), problems))
		case doc.Root.Find("workflow").Key != nil:
			// CRLF, since a bare LF after a source that ends in CR would not count as a line.
			workflows.WriteString(strings.Repeat("\r\n", max(doc.Line-line, 0)) + doc.Source)
			line = doc.Line + doc.Lines
		default:
			doc.Root.Errorf(`expected a document with the key "test" or "workflow"`)
		}
	}
	if len(tests) == 0 && len(*problems) == before {
		problems.Add(document.Position{File: file.Name}, "the file holds no test")
	}
	for _, test := range tests {
		if workflows.Len() > 0 {
			test.deploy.Workflows = append(test.deploy.Workflows, api.File{Name: file.Name, Content: []byte(workflows.String())})
		}
	}
	return tests
}

func parseTest(root *document.Node, directory string, problems *document.Problems) *Test {
	f := root.Fields("test", "load", "clock", "steps")
	root.Require("steps")
	// Shared, so that a step can start them in any tenant.
	test := &Test{Name: f["test"].Text(), At: root.At, clock: defaultClock, deploy: api.DeployRequest{Shared: true}}
	for _, path := range f["load"].Each() {
		load(&test.deploy, directory, path)
	}
	if f["clock"] != nil {
		var err error
		if test.clock, err = time.Parse(time.RFC3339, f["clock"].Text()); err != nil {
			f["clock"].Errorf("expected a time such as %s", defaultClock.Format(time.RFC3339))
		}
	}
	for _, written := range f["steps"].Each() {
		test.steps = append(test.steps, parseStep(written, &parsing{directory, problems}))
	}
	if f["steps"] != nil && !slices.ContainsFunc(test.steps, func(s *step) bool { return s.checks || s.run == nil }) {
		root.Errorf("the test checks nothing; give it an expect step, or a step with error")
	}
	return test
}

func load(request *api.DeployRequest, directory string, path *document.Node) {
	name := path.Text()
	if !filepath.IsAbs(name) {
		name = filepath.Join(directory, name)
	}
	if err := files.Add(request, []string{name}); err != nil {
		path.Errorf("%v", err)
	}
}

// Failure is why a test failed.
type Failure struct {
	At document.Position
	// Differences say what was expected and what was found.
	Differences []string
}

func failf(format string, args ...any) error {
	return &Failure{Differences: []string{fmt.Sprintf(format, args...)}}
}

func (f *Failure) Error() string { return f.At.String() + ": " + strings.Join(f.Differences, "; ") }
