/** Whether the text holds something shaped like one of the tracker's API keys or login tokens. */
export const holdsCredential = (text: string) =>
  /ck_[0-9a-f]{64}|\beyJ[\w-]{8,512}\.eyJ[\w-]{8,2048}\.[\w-]{20}/.test(text)
