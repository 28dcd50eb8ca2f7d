package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/engine"
	"github.com/braid-engine/braid/internal/scenario"
)

type testReport struct {
	Passed int          `json:"passed"`
	Failed int          `json:"failed"`
	Tests  []testResult `json:"tests"`
}

type testResult struct {
	Name   string `json:"name"`
	File   string `json:"file"`
	Passed bool   `json:"passed"`
	// Line is that of the test, or of the step that failed.
	Line        int      `json:"line"`
	Differences []string `json:"differences,omitempty"`
}

func (a *app) testCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "test [PATH...]",
		Short:             "Run the *.test.yaml files under some paths, each test on a new database",
		ValidArgsFunction: completeFiles("yaml", "yml"),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				paths = []string{"."}
			}
			tests, err := scenario.Load(paths)
			if err != nil {
				return err
			}
			plugins, err := engine.NewHost(a.engineOptions())
			if err != nil {
				return err
			}
			defer plugins.Close()
			var report testReport
			for _, test := range tests {
				if err := a.record(&report, test, test.Run(cmd.Context(), plugins)); err != nil {
					return err
				}
			}
			if report.Failed > 0 {
				a.exit = exitTrouble
			}
			if a.json {
				a.out.document(report)
			} else {
				a.out.line("%d passed, %d failed", report.Passed, report.Failed)
			}
			return nil
		},
	}
}

// record adds a test's result to the report. It returns the error of one that could not be run.
func (a *app) record(report *testReport, test *scenario.Test, err error) error {
	result := testResult{Name: test.Name, File: test.At.File, Line: test.At.Line, Passed: err == nil}
	failure, failed := errors.AsType[*scenario.Failure](err)
	switch {
	case failed:
		report.Failed++
		result.Line, result.Differences = failure.At.Line, failure.Differences
	case err != nil:
		return err
	default:
		report.Passed++
	}
	if report.Tests = append(report.Tests, result); a.json {
		return nil
	}
	if !failed {
		a.out.line("%s    %s", a.out.paint(green, "ok"), test.Name)
		return a.out.flush()
	}
	a.out.line("%s  %s", a.out.paint(red, "FAIL"), test.Name)
	a.out.line("      %s", failure.At)
	for _, difference := range failure.Differences {
		a.out.text("        ", difference)
	}
	return a.out.flush()
}
