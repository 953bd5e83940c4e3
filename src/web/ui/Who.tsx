const hueOf = (name: string) => [...name].reduce((hue, letter) => (hue * 31 + (letter.codePointAt(0) ?? 0)) % 360, 7)

export const Avatar = ({ name }: { readonly name: string }) => (
  <span class="avatar" style={{ "--hue": hueOf(name) }} aria-hidden="true">
    {[...name.trim()][0]?.toUpperCase()}
  </span>
)

export const Who = ({ name }: { readonly name: string | null | undefined }) =>
  name ? (
    <span class="who">
      <Avatar name={name} />
      <bdi>{name}</bdi>
    </span>
  ) : null
