package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/files"
	"github.com/braid-engine/braid/internal/value"
)

// variableFlags are --var and --var-file.
type variableFlags struct {
	assignments []string
	file        string
}

func (f *variableFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.assignments, "var", nil, "set a variable, as `NAME=VALUE`; the value is JSON if it parses, else text")
	cmd.Flags().StringVar(&f.file, "var-file", "", "set the variables of a JSON or YAML `file`; --var wins")
	completeFlag(cmd, "var", cobra.NoFileCompletions)
}

func (f *variableFlags) values() (api.Values, error) {
	values := api.Values{}
	for _, assignment := range f.assignments {
		name, text, found := strings.Cut(assignment, "=")
		if !found || name == "" {
			return nil, api.Errorf(api.Invalid, "--var %s: expected NAME=VALUE", value.Shorten(assignment, 80))
		} else if values[name] != nil {
			return nil, api.Errorf(api.Invalid, "--var %s is given twice", name)
		}
		values[name] = api.Typed(text)
	}
	if f.file == "" {
		return values, nil
	}
	file, err := files.Read(f.file)
	if err != nil {
		return nil, err
	}
	var problems document.Problems
	for i, doc := range document.Read(file.Name, file.Content, &problems) {
		if i > 0 {
			doc.Root.Errorf("expected one map of variables, and this is a second document")
		}
		for _, entry := range doc.Root.Entries() {
			if values[entry.Name] == nil {
				values[entry.Name] = api.JSON(entry.Value.JSON())
			}
		}
	}
	if len(problems) > 0 {
		return nil, files.Refusal(problems)
	}
	return values, nil
}

// startFlags are what run and start share.
type startFlags struct {
	variableFlags
	request api.StartRequest
}

func (f *startFlags) addTo(cmd *cobra.Command) {
	f.variableFlags.addTo(cmd)
	cmd.Flags().StringVar(&f.request.CorrelationKey, "correlation-key", "", "name the instance by your own `key`")
	cmd.Flags().StringVar(&f.request.IdempotencyKey, "idempotency-key", "", "start once, however often this `key` is given")
	cmd.Flags().StringVar(&f.request.Initiator, "initiator", "", "the `user` that the instance belongs to")
}

func (f *startFlags) start() (request api.StartRequest, err error) {
	request = f.request
	request.Variables, err = f.values()
	return request, err
}

// payloadOf reads --payload: JSON, or @ and the name of a file that holds it.
func payloadOf(text string) (api.JSON, error) {
	source := "--payload"
	if path, isFile := strings.CutPrefix(text, "@"); isFile {
		file, err := files.Read(path)
		if err != nil {
			return "", err
		}
		source, text = path, string(document.UTF8(file.Content))
	}
	payload, err := value.Parse(text)
	if err != nil {
		advice := `; text needs its own quotes, as in '"yes"'`
		if source != "--payload" || strings.ContainsAny(text, `{["`) {
			advice = ""
		}
		return "", api.Errorf(api.Invalid, "%s is not valid JSON: %v%s", source, err, advice)
	}
	return api.JSON(payload), nil
}

func addPaging(cmd *cobra.Command, paging *api.Paging) {
	cmd.Flags().IntVar(&paging.Limit, "limit", api.DefaultPageSize, "list at most this `many`")
	cmd.Flags().StringVar(&paging.Cursor, "cursor", "", "continue a list from the `cursor` that it ended with")
}

// filled refuses a flag that was given an empty value, as an unset shell variable
// would give it. Left out, each of these flags widens what the command acts on.
func filled(names ...string) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		for _, name := range names {
			if flag := cmd.Flags().Lookup(name); flag.Changed && flag.Value.String() == "" {
				return usage(cmd, "--%s is empty", name)
			}
		}
		return nil
	}
}
