const MB = 1_000_000

export const maxTextBytes = 5 * MB
export const maxRequestBytes = 10 * MB
export const maxNesting = 64
export const maxListItems = 1000

export const inMegabytes = (bytes: number) => `${bytes / MB} MB`
