package deadline

import (
	"cmp"
	"fmt"
	"time"
	_ "time/tzdata" // a guest has no files to read zones from

	"github.com/braid-engine/braid/plugins/setting"
	"github.com/braid-engine/braid/sdk"
)

// zoned is the config of every deadline that can have a zone of its own.
type zoned struct {
	Timezone string `json:"timezone" min:"1" doc:"An IANA time zone, or a template. The default is the workflow's."`
}

func (c zoned) zone(s *sdk.Setup) (setting.Parsed[*time.Location], error) {
	return setting.Parse(s, "timezone", cmp.Or(c.Timezone, "{{ system.timezone }}"), loadZone)
}

// workflowZone reads the zone of the workflow.
func workflowZone(s *sdk.Setup) **time.Location {
	return sdk.Read(s, "system.timezone", func(v sdk.Value) (*time.Location, error) { return loadZone(v.String()) })
}

// zones holds those that have been loaded, which costs far more than a call.
var zones = map[string]*time.Location{}

func loadZone(name string) (*time.Location, error) {
	if zone := zones[name]; zone != nil {
		return zone, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, fmt.Errorf("%q is not a time zone: write an IANA name, such as Europe/Berlin", name)
	}
	zones[name] = zone
	return zone, nil
}
