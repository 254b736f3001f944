// Writes into the address what it left to a default, without a history entry, unless the user has moved on.
export default function ({ data }) {
  if (data.page === currentPage() && isCurrent(data.query)) visit(completed(data.address), { replace: true });
}
