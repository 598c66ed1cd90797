// Why there is no connection, in the user's terms. The patterns match what the browser and the relay say.

interface Diagnosis {
  cause: string;
  remedy: string;
  command?: string;
}

const RUN = "Run this in a terminal:";

const KNOWN: [RegExp, Diagnosis][] = [
  [
    /host not found|No such native application/,
    { cause: "Tabwire is not set up for this browser.", remedy: RUN, command: "tabwire install" },
  ],
  [
    /host is forbidden/,
    { cause: "Tabwire was set up for another copy of this extension.", remedy: RUN, command: "tabwire install" },
  ],
  [
    /administrator/,
    { cause: "A policy keeps this browser from starting Tabwire.", remedy: "Ask your administrator to allow it." },
  ],
  [/^the service is not running/, { cause: "The service is stopped.", remedy: RUN, command: "tabwire service start" }],
  [
    /newer Tabwire/,
    { cause: "This profile's settings were saved by a newer Tabwire.", remedy: "Install that version again." },
  ],
];

export function diagnose(trouble: string): Diagnosis {
  const known = KNOWN.find(([pattern]) => pattern.test(trouble));
  return (
    known?.[1] ?? { cause: trouble, remedy: "To find the cause, run this in a terminal:", command: "tabwire doctor" }
  );
}
