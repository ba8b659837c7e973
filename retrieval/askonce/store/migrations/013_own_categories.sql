-- A file's `category` used to be kept among the extra keys. Left there, it would outlive a change of the category.
UPDATE entries
SET category = CASE category WHEN '' THEN trim(json_extract(extra, '$.category')) ELSE category END,
    extra = nullif(json_remove(extra, '$.category'), '{}')
WHERE json_valid(extra) AND json_type(extra, '$.category') = 'text' AND length(json_extract(extra, '$.category')) <= 200;
