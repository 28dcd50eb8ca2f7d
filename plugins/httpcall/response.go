package httpcall

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/plugins/setting"
	"github.com/braid-engine/braid/sdk"
)

// output is a variable, and the path into an abi.Response that it is given.
type output struct {
	variable string
	source   abi.Path
}

func (c config) response(s *sdk.Setup) (sdk.TaskFunc, error) {
	outputs, outputErr := parseOutputs(c.Output)
	s.Outcomes = slices.Compact(slices.Sorted(maps.Values(c.Outcomes)))
	payload, now := s.Optional("call.payload"), s.Optional("system.now")
	return func() (*sdk.Result, error) {
		response := payload.Named("response")
		code, err := response.Lookup("status").Int()
		if err != nil {
			return nil, err
		}
		status, succeeded := strconv.FormatInt(code, 10), code/100 == 2
		outcome, listed := c.Outcomes[status]
		if !succeeded && !listed {
			return nil, c.failure(status, response, *now)
		}
		result := &sdk.Result{Do: abi.DoAdvance, Outcome: outcome, Strict: !succeeded, Scope: c.Scope}
		for _, o := range outputs {
			value, err := response.At(o.source...)
			switch {
			case err == nil:
				result.Set = append(result.Set, sdk.Write{Name: o.variable, Value: value})
			case listed:
				// Such a response has a shape of its own, and an earlier one must not pass for it.
				result.Unset = append(result.Unset, o.variable)
			default:
				// With no Restart, a call that succeeded is never made again.
				return nil, &sdk.Error{Code: "http_output", Message: "output." + o.variable + ": " + err.Error()}
			}
		}
		return result, nil
	}, cmp.Or(outputErr, checkOutcomes(c.Outcomes))
}

func parseOutputs(sources map[string]string) (outputs []output, err error) {
	for _, variable := range slices.Sorted(maps.Keys(sources)) {
		if err := setting.CheckVariable(variable); err != nil {
			return nil, setting.Under("output", err)
		}
		source := sources[variable]
		path := abi.ParsePath(source)
		if slices.Contains(path, "") || source != "status" && path[0] != "headers" && path[0] != "body" {
			return nil, fmt.Errorf("output.%s: %q is not status, headers.NAME, body or body.PATH", variable, source)
		}
		if name, ok := strings.CutPrefix(source, "headers."); ok {
			path = abi.Path{"headers", strings.ToLower(name)}
		}
		outputs = append(outputs, output{variable, path})
	}
	return outputs, nil
}

func checkOutcomes(outcomes map[string]string) error {
	for _, status := range slices.Sorted(maps.Keys(outcomes)) {
		if n, err := strconv.Atoi(status); err != nil || len(status) != 3 || n < 200 || n > 599 {
			return fmt.Errorf("outcomes: %q is not a status from 200 to 599", status)
		}
		if outcomes[status] == "" {
			return fmt.Errorf("outcomes.%s: an outcome cannot be empty", status)
		}
	}
	return nil
}

func (c config) failure(status string, response, now sdk.Value) error {
	message := "the server answered " + c.Method + " with " + status
	if start := excerpt(response.Lookup("body").String()); start != "" {
		message += ": " + start
	}
	return &sdk.Error{
		Code: "http_" + status, Message: message, Restart: true, Retryable: abi.Idempotent(c.Method),
		RetryAt: retryAt(strings.TrimSpace(response.Lookup("headers").Lookup("retry-after").String()), now),
	}
}

// excerpt returns the start of a body, on one line.
func excerpt(body string) string {
	const most = 200
	if len(body) > most {
		body = strings.ToValidUTF8(body[:most], "") + "…"
	}
	return strings.Join(strings.Fields(body), " ")
}

// httpDates are the three forms that RFC 9110 has a recipient accept.
var httpDates = []string{"Mon, 02 Jan 2006 15:04:05 GMT", "Monday, 02-Jan-06 15:04:05 GMT", time.ANSIC}

// retryAt reads Retry-After. It returns the zero time for one that is absent or malformed.
func retryAt(header string, now sdk.Value) time.Time {
	seconds, secondsErr := strconv.ParseUint(header, 10, 31)
	if from, err := now.Time(); err == nil && secondsErr == nil {
		return from.Add(time.Duration(seconds) * time.Second)
	}
	for _, layout := range httpDates {
		if at, err := time.Parse(layout, header); err == nil {
			return at
		}
	}
	return time.Time{}
}
