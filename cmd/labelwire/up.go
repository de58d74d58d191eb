package main

import (
	"log/slog"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/labelwire/labelwire/internal/app"
)

func upCommand(c *cli) *cobra.Command {
	var only []string
	cmd := &cobra.Command{
		Use:   "up",
		Short: "Run the pipeline, the API and the web page",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if flag := idlePollFlag(cmd.Flags()); flag != "" && len(only) == 0 {
				return usagef("--%s only limits polling; add --poll to turn it on", flag)
			}
			if c.logLevel == "" {
				c.level.Set(slog.LevelInfo)
			}
			running, err := app.Start(cmd.Context(), c.config, app.Serving(only), c.log)
			if err != nil {
				return err
			}
			defer running.Close()
			addresses := map[string]string{"url": running.URL, "kafka": strings.Join(running.Brokers, ",")}
			if err := c.emit(addresses, func() {
				c.printf("labelwire is up. Ctrl-C stops it.\n  web page and API  %s\n  Kafka             %s\n", running.URL, addresses["kafka"])
			}); err != nil {
				return err
			}
			<-cmd.Context().Done()
			c.log.Info("stopping")
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&c.config.Listen, "listen", "127.0.0.1:8080", "address of the API and the web page")
	flags.StringVar(&c.config.KafkaListen, "kafka-listen", "127.0.0.1:9092", "address of the embedded broker")
	flags.BoolVar(&c.config.CloseBroker, "close-broker", false, "let no other Kafka client use the embedded broker")
	flags.StringSliceVar(&only, "only", nil, "run only these stages")
	flags.BoolVar(&c.config.Poll.On, "poll", false, "poll DailyMed at every --poll-interval")
	flags.BoolVar(&c.config.Poll.Enrich, "enrich", false, "look up names and classes in RxNav, as --poll does too")
	scopeFlags(flags, "poll-", &c.config.Poll.Order)
	asSettings(flags)
	return cmd
}

// idlePollFlag returns a flag that says what to poll for although --poll was left out. The server would look
// healthy, and raise no alert.
func idlePollFlag(flags *pflag.FlagSet) (name string) {
	flags.Visit(func(flag *pflag.Flag) {
		if strings.HasPrefix(flag.Name, "poll-") && flag.Name != "poll-interval" && !flags.Changed("poll") {
			name = flag.Name
		}
	})
	return name
}
