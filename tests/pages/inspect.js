'use strict';
const SCREENS = [[1366, 768], [390, 844]];
// A text's box is a line high, and its letters fill about this much of that.
const INK_SHARE = 0.75;

// As shown, which is after the picture has been scaled to the page.
const SMALLEST_TEXT_PX = 11;

const say = line => { document.getElementById('findings').textContent += line + '\n'; };

function checkFirstScreen(page, height, fault) {
    const verdict = page.querySelector('.verdict');
    const box = verdict && verdict.getBoundingClientRect();
    if (!box || !box.height || box.bottom > height)
        fault('the verdict is not on the first screen');
}

function checkWidth(page, fault) {
    if (page.documentElement.scrollWidth > page.documentElement.clientWidth)
        fault('the page scrolls sideways');
    for (const element of page.body.querySelectorAll('*'))
        if (!element.querySelector(':scope > table') && element.scrollWidth > element.clientWidth &&
            getComputedStyle(element).overflowX !== 'visible')
            fault(`a <${element.localName}> scrolls sideways`);
}

function checkLinks(page, fault) {
    for (const link of page.querySelectorAll('a')) {
        const target = link.getAttribute('href') || '#';
        if (target.startsWith('#') && !page.getElementById(target.slice(1)))
            fault(`the link ${target} lands nowhere`);
        else if (!target.startsWith('#') && link.protocol === 'file:')
            say(`file ${decodeURIComponent(link.pathname)}`);
    }
}

function inkOf(text) {
    const box = text.getBoundingClientRect();
    const upright = Math.abs(text.getCTM().b) > 0.5;
    const dx = upright ? box.width * (1 - INK_SHARE) / 2 : 0;
    const dy = upright ? 0 : box.height * (1 - INK_SHARE) / 2;
    return {words: text.textContent.trim(), left: box.left + dx, right: box.right - dx, top: box.top + dy, bottom: box.bottom - dy};
}

// Of the pictures that the page offers, the one that is meant for its width.
function addressOf(image) {
    const source = image.parentElement.querySelector(':scope > source');
    return source && image.ownerDocument.defaultView.matchMedia(source.media).matches ? source.srcset : image.src;
}

// Nothing inside an <img> can be measured, so the picture is laid out again here.
function checkPlot(image, font, isPhone, fault) {
    const bytes = Uint8Array.from(atob(addressOf(image).split(',')[1]), letter => letter.charCodeAt(0));
    const svg = new DOMParser().parseFromString(new TextDecoder().decode(bytes), 'image/svg+xml').documentElement;
    document.getElementById('bench').replaceChildren(svg);
    const texts = [...svg.querySelectorAll('text')].filter(text => text.textContent.trim());
    texts.forEach(text => { text.style.fontFamily = font; });
    const inks = texts.map(inkOf);
    const frame = svg.getBoundingClientRect();
    const where = `in '${image.alt}' with ${font}`;
    if (!image.naturalWidth || !inks.length)
        fault(`nothing is drawn ${where}`);
    const scale = image.getBoundingClientRect().width / svg.viewBox.baseVal.width;
    const smallest = scale * Math.min(...texts.map(text => parseFloat(getComputedStyle(text).fontSize)));
    if (isPhone && smallest < SMALLEST_TEXT_PX)
        fault(`text is only ${smallest.toFixed(1)} px high ${where}`);
    inks.forEach((a, index) => {
        if (a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom)
            fault(`'${a.words}' is cut off ${where}`);
        for (const b of inks.slice(index + 1))
            if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
                fault(`'${a.words}' overlaps '${b.words}' ${where}`);
    });
}

function inspect(path, page, width, height) {
    const fault = what => say(`fault ${path} at ${width} px: ${what}`);
    checkFirstScreen(page, height, fault);
    page.querySelectorAll('details').forEach(fold => { fold.open = true; });
    checkWidth(page, fault);
    const isPhone = width === SCREENS[1][0];
    if (!isPhone)
        checkLinks(page, fault);
    // Arial's widths, and the widest of the usual sans-serifs.
    for (const font of ['Liberation Sans', 'DejaVu Sans'])
        for (const image of page.images)
            checkPlot(image, font, isPhone, fault);
    say(`seen ${path} at ${page.defaultView.innerWidth} px with ${page.images.length} plots`);
}

for (const path of new URLSearchParams(location.search).getAll('page')) {
    for (const [width, height] of SCREENS) {
        const frame = document.createElement('iframe');
        frame.style = `width: ${width}px; height: ${height}px; border: 0`;
        frame.src = `file://${path}`;
        frame.onload = () => inspect(path, frame.contentDocument, width, height);
        document.body.append(frame);
    }
}
