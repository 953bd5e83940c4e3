const MB = 1_000_000

export const maxTextBytes = 5 * MB
export const maxRequestBytes = 10 * MB
export const maxImportBytes = 1000 * MB
export const maxImportRecordBytes = 64 * MB
export const maxNesting = 64
export const maxListItems = 1000

export const inMegabytes = (bytes: number) => `${bytes / MB} MB`

export const nestsDeeperThan = (value: unknown, levels: number): boolean =>
  typeof value === "object" &&
  value !== null &&
  (levels === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, levels - 1)))
