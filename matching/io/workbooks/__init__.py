"""Read a sheet of an xlsx, xls or ods workbook as it would be saved as CSV."""
