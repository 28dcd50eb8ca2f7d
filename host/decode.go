package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
)

// decodeStrictly decodes an answer that must be one JSON object with no unknown field.
func decodeStrictly(answer []byte, into any) *Fault {
	err := errors.New("it is not a JSON object")
	if answer = bytes.TrimSpace(answer); bytes.HasPrefix(answer, []byte("{")) {
		decoder := json.NewDecoder(bytes.NewReader(answer))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(into)
		if err == nil && decoder.InputOffset() < int64(len(answer)) {
			err = errors.New("more follows the object")
		}
	}
	if err == nil {
		return nil
	}
	const quoted = 80
	return faultf("answered nonsense (%.200s): %q", strings.TrimPrefix(err.Error(), "json: "), answer[:min(len(answer), quoted)])
}
